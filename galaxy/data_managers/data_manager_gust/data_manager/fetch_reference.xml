<tool id="gust_fetch_reference" name="GUST reference" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" tool_type="manage_data" profile="@PROFILE@" license="MIT">
    <description>fetched from Ensembl</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <version_command>gust-build-reference --version</version_command>
    <command detect_errors="exit_code"><![CDATA[
        GUST_CACHE=cache gust-build-reference
            --named '$named'
            @THREADS@
            --out '$entry.extra_files_path/reference.ref' &&
        python '$__tool_directory__/table_entry.py' '$named' > '$entry'
    ]]></command>
    <inputs>
        <param argument="--named" type="select" label="Assembly">
            <option value="mm10">Mouse: mm10 (GRCm38)</option>
            <option value="mm39">Mouse: mm39 (GRCm39)</option>
            <option value="hg19">Human: hg19 (GRCh37)</option>
            <option value="hg38">Human: hg38 (GRCh38)</option>
            <option value="canFam3">Dog: canFam3 (CanFam3.1)</option>
            <option value="ROS_Cfam_1.0">Dog: ROS_Cfam_1.0</option>
            <option value="rn6">Rat: rn6 (Rnor_6.0)</option>
            <option value="rn7">Rat: rn7 (mRatBN7.2)</option>
        </param>
    </inputs>
    <outputs>
        <data name="entry" format="data_manager_json"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="named" value="mm10"/>
            <expand macro="output_has" name="entry" pattern="mouse \(mm10, GRCm38\), Ensembl 102"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

It fetches the gene models and coding sequences of a fixed Ensembl release, checks them against the
release's checksums, and installs a reference of about 40 MB for GUST's tools.

The job needs HTTPS access to ``ftp.ensembl.org``. To use a mirror, set ``GUST_ENSEMBL_URL`` in the
job's environment. For another species, run ``gust build-reference`` and add a row to
``gust_references.loc``.
    ]]></help>
    <expand macro="citations"/>
</tool>
