<tool id="gust_atlas" name="GUST atlas" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>of human driver genes, to browse</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <version_command>gust-atlas --version</version_command>
    <command detect_errors="exit_code"><![CDATA[
        gust-atlas
            #if $gene
                '$gene'
            #end if
            #if $atlas.source == 'history'
                --atlas '$atlas.file'
            #elif $atlas.source == 'mlflow'
                --atlas '$atlas.address'
            #end if
            @THREADS@
            --out out
            #if $gene
                > '$answer'
            #end if
    ]]></command>
    <inputs>
        <param name="gene" type="text" optional="true" label="Also describe this gene, as text" help="A human or mouse symbol, a former or common name, or an Ensembl id.">
            <expand macro="plain_text"/>
        </param>
        <conditional name="atlas">
            <param name="source" type="select" label="Atlas">
                <option value="bundled">The one that comes with GUST</option>
                <option value="history">From the history</option>
                <option value="mlflow">From this Galaxy's MLflow server</option>
            </param>
            <when value="bundled"/>
            <when value="history">
                <param name="file" type="data" format="zip" label="Atlas file" help="From GUST build atlas."/>
            </when>
            <when value="mlflow">
                <expand macro="address" of="gust-atlas"/>
            </when>
        </conditional>
    </inputs>
    <outputs>
        <expand macro="file" name="page" file="atlas.html" format="html" label="page"/>
        <data name="answer" format="txt" label="${tool.name}: gene">
            <filter>gene</filter>
        </data>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <param name="gene" value="HER2"/>
            <expand macro="output_has" name="page" pattern="Tissue specificity"/>
            <expand macro="output_has" name="answer" pattern="HER2 is ERBB2"/>
        </test>
        <test expect_num_outputs="1">
            <conditional name="atlas">
                <param name="source" value="history"/>
                <param name="file" value="atlas.zip" ftype="zip"/>
            </conditional>
            <expand macro="output_has" name="page" pattern="in 200 human tumours"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

It writes an atlas as one page: the drivers of each human cancer type, each gene's mutations along its
protein with its domains and hotspots, and how many types each gene drives. Search it by a human or a
mouse name.

Galaxy shows the page as raw text unless the administrator has allowed this tool's HTML. If so,
download it: it opens in any browser, offline.
    ]]></help>
    <expand macro="citations"/>
</tool>
