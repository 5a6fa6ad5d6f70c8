<tool id="gust_compare_cohorts" name="GUST compare cohorts" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>for shared and private drivers</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <version_command>gust-compare-cohorts --version</version_command>
    <command detect_errors="exit_code"><![CDATA[
        #for $table, $files in (('genes', $genes), ('mutations', $mutations), ('sites', $sites), ('tumours', $tumours))
            #if $files and len($files) != len($genes)
                echo 'Give as many tables of $table as of genes, in the same order.' >&2 && exit 2 &&
            #end if
            #for $number, $file in enumerate($files or [], 1)
                mkdir -p cohort_$number && ln -s '$file' cohort_$number/${table}.tsv &&
            #end for
        #end for
        gust-compare-cohorts
            #for $number in range(1, len($genes) + 1)
                cohort_$number
            #end for
            --names '$cohort_names'
            #for $file in $orthologues or []
                --orthologues '$file'
            #end for
            --fdr $fdr
            @THREADS@
            --out out
    ]]></command>
    <expand macro="cohort_names" elements="genes"/>
    <inputs>
        <param name="genes" type="data" format="tabular" multiple="true" label="Tables of genes" help="One for each cohort, from GUST run or GUST predict. An element's name is its cohort's name."/>
        <param name="mutations" type="data" format="tabular" multiple="true" optional="true" label="Tables of mutations" help="In the same order. With these and the sites, differences between cohorts are tested."/>
        <param name="sites" type="data" format="tabular" multiple="true" optional="true" label="Tables of sites" help="In the same order."/>
        <param name="tumours" type="data" format="tabular" multiple="true" optional="true" label="Tables of tumours" help="In the same order. They tell which cohorts are contaminated; no driver is taken to be absent from those."/>
        <expand macro="orthologues" multiple="true" help="Without any, mouse uses the bundled orthologues and other species their symbols. Otherwise give one for each species but human."/>
        <param argument="--fdr" type="float" value="0.05" min="0" max="1" label="False discovery rate for differences"/>
    </inputs>
    <outputs>
        <expand macro="file" name="page" file="comparison.html" format="html" label="page"/>
        <expand macro="table" name="drivers" label="drivers" columns="@COMPARISON_DRIVERS_COLUMNS@"/>
        <expand macro="table" name="calls" label="calls" columns="@COMPARISON_CALLS_COLUMNS@"/>
        <expand macro="table" name="differences" label="differences" columns="@COMPARISON_DIFFERENCES_COLUMNS@"/>
        <expand macro="table" name="concordance" label="concordance" columns="@COMPARISON_CONCORDANCE_COLUMNS@"/>
        <expand macro="table" name="cohorts" label="cohorts" columns="@COMPARISON_COHORTS_COLUMNS@"/>
        <expand macro="files" name="figures" suffix="png" format="png" label="figures"/>
        <expand macro="files" name="figures_pdf" suffix="pdf" format="pdf" label="figures as PDF"/>
    </outputs>
    <tests>
        <test expect_num_outputs="8">
            <param name="genes" value="genes.tsv,other_genes.tsv" ftype="tabular"/>
            <param name="mutations" value="mutations.tsv,other_mutations.tsv" ftype="tabular"/>
            <param name="sites" value="sites.tsv,other_sites.tsv" ftype="tabular"/>
            <param name="tumours" value="tumours.tsv,other_tumours.tsv" ftype="tabular"/>
            <param name="fdr" value="0.1"/>
            <expand macro="output_has" name="page" pattern="ONC1"/>
            <expand macro="output_has" name="drivers" pattern="ONC1"/>
            <expand macro="output_has" name="differences" pattern="ONC1"/>
            <expand macro="output_has" name="cohorts" pattern="\nother_genes.tsv\t"/>
            <output_collection name="figures" type="list">
                <element name="driver_map" ftype="png">
                    <expand macro="is_figure"/>
                </element>
            </output_collection>
        </test>
        <test expect_failure="true" expect_exit_code="2">
            <param name="genes" value="genes.tsv,other_genes.tsv" ftype="tabular"/>
            <param name="sites" value="sites.tsv" ftype="tabular"/>
            <assert_stderr>
                <has_text text="as many tables of sites as of genes"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

It puts two or more cohorts side by side, within a species or across species. It tells which drivers
are shared, which are private and which change role. A driver may be missing from a small cohort by
chance alone, so the tool also tests whether the selection on each gene, or its hotspots, differ.

Run *GUST run* over a collection of cohorts, or with a column to group by, and tick *the mutations and
sites* among its outputs. Then give the collections here.

**Page**

The summary, its caveats and the figures. If Galaxy shows it as raw text, download it: it opens in any
browser, offline.

**Drivers**

@COMPARISON_DRIVERS_HELP@

**Calls**

@COMPARISON_CALLS_HELP@

**Differences**

@COMPARISON_DIFFERENCES_HELP@

**Concordance**

@COMPARISON_CONCORDANCE_HELP@

**Cohorts**

@COMPARISON_COHORTS_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
